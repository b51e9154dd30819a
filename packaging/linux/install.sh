#!/bin/sh
# Add the bundle in this folder to your launcher, "Open with" menus and PATH.   install.sh [--remove]
# The folder stays where it is. After moving it, run this again.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/lingoscope.desktop
icon=$data/icons/hicolor/scalable/apps/lingoscope.svg
types=$data/mime/packages/lingoscope.xml
link=$HOME/.local/bin/lingoscope

case "${1:-}" in
--remove)
    rm -f "$entry" "$icon" "$types"
    if [ "$(readlink "$link")" = "$here/lingoscope" ]; then rm "$link"; fi
    ;;
"")
    case $here in *[\"\`\$\\%]*)
        echo 'Move the bundle to a folder with none of " ` $ \ % in its path.' >&2; exit 1
    esac
    for file in "$entry" "$icon" "$types" "$link"; do mkdir -p "$(dirname "$file")"; done
    { grep -v '^Exec=' "$here/lingoscope.desktop"; printf 'Exec="%s/lingoscope" open %%F\n' "$here"; } > "$entry"
    cp "$here/lingoscope.svg" "$icon"
    cp "$here/lingoscope.xml" "$types"
    if [ ! -e "$link" ] || [ -d "$(dirname "$(readlink -f "$link")")/_internal" ]; then
        ln -sf "$here/lingoscope" "$link"
    else
        echo "$link is another installation, and was left as it is." >&2
    fi
    ;;
*)
    echo "Usage: install.sh [--remove]" >&2; exit 2
    ;;
esac
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime" 2>/dev/null || :; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications" || :; fi

; Inno Setup 6 script. Untested. build.py copies it beside the bundle and defines Version.
[Setup]
AppName=Lingoscope
AppVersion={#Version}
DefaultDirName={autopf}\Lingoscope
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
InfoBeforeFile=lingoscope\licences\README.txt
SetupIconFile=pyinstaller\lingoscope.ico
UninstallDisplayIcon={app}\lingoscope-window.exe
OutputDir=.
OutputBaseFilename=lingoscope-{#Version}-setup

[Files]
Source: "lingoscope\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Lingoscope"; Filename: "{app}\lingoscope-window.exe"

; Lingoscope joins "Open with", and takes over no file type.
[Registry]
Root: HKA; Subkey: "Software\Classes\Lingoscope.Recording"; ValueType: string; ValueData: "Recording"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Lingoscope.Recording\shell\open\command"; ValueType: string; ValueData: """{app}\lingoscope-window.exe"" open ""%1"""
Root: HKA; Subkey: "Software\Classes\.wav\OpenWithProgids"; ValueType: string; ValueName: "Lingoscope.Recording"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.flac\OpenWithProgids"; ValueType: string; ValueName: "Lingoscope.Recording"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.mp3\OpenWithProgids"; ValueType: string; ValueName: "Lingoscope.Recording"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.ogg\OpenWithProgids"; ValueType: string; ValueName: "Lingoscope.Recording"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.opus\OpenWithProgids"; ValueType: string; ValueName: "Lingoscope.Recording"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.m4a\OpenWithProgids"; ValueType: string; ValueName: "Lingoscope.Recording"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.aiff\OpenWithProgids"; ValueType: string; ValueName: "Lingoscope.Recording"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.wma\OpenWithProgids"; ValueType: string; ValueName: "Lingoscope.Recording"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.amr\OpenWithProgids"; ValueType: string; ValueName: "Lingoscope.Recording"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.sph\OpenWithProgids"; ValueType: string; ValueName: "Lingoscope.Recording"; Flags: uninsdeletevalue

<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lingoscope-project">
    <comment>Lingoscope project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="lingoscope"/>
    <magic priority="80">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="Lngo"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="audio/x-nist">
    <comment>NIST SPHERE audio</comment>
    <glob pattern="*.sph"/>
  </mime-type>
</mime-info>

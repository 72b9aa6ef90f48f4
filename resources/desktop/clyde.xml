<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-clyde-experiment">
    <comment>Clyde experiment</comment>
    <sub-class-of type="text/plain"/>
    <icon name="clyde"/>
    <glob pattern="*.clyde.toml"/>
  </mime-type>
</mime-info>

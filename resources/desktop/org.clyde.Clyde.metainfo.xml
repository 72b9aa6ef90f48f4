<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.clyde.Clyde</id>
  <name>Clyde</name>
  <summary>Write, run and understand OpenCL kernels</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>Write an OpenCL kernel, press Run, and see its data, its time and its mistakes, with no host code.</p>
    <ul>
      <li>Build errors explained, and marked as you type</li>
      <li>Buffers as tables, plots and pictures</li>
      <li>Checks for races and bad accesses, and a debugger that steps backwards</li>
      <li>Timing and tuning, on this machine or over ssh</li>
      <li>A course of lessons</li>
    </ul>
  </description>
  <launchable type="desktop-id">clyde-gui.desktop</launchable>
  <provides>
    <binary>clyde</binary>
    <binary>clyde-gui</binary>
    <mediatype>text/x-opencl-src</mediatype>
    <mediatype>application/x-clyde-experiment</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>

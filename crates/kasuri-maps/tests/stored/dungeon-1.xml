<?xml version="1.0" encoding="UTF-8"?>
<dungeon version="1" tile-size="16 8">
  <property name="odd" value="a_x0001_&#10;&lt;b&gt; _x005F_x0001_"/>
  <tile symbol="~" name="water" form="full" blocks="0 2">
    <property name="depth" value="3"/>
  </tile>
  <tile symbol="◥" form="half max-x min-y"/>
  <tile symbol="&lt;" form="one-way min-y"/>
  <tile symbol="o">
    <circle center="8 4" radius="3"/>
  </tile>
  <grid x="-2" y="3" outside=".">
    <row>#..++◥</row>
    <row>#~&lt;o.#</row>
  </grid>
  <room name="hall" x="-1" y="3" width="2" height="1">
    <property name="light" value="dim"/>
  </room>
  <spawn name="start" class="hero" id="7" group="actors" cell="-1 3"/>
  <trigger at="0.1 -2.5"/>
  <wall tile="~">
    <aabb min="0 0" max="4 2"/>
  </wall>
  <object name="all">
    <point at="1 2"/>
    <circle center="1 2" radius="3"/>
    <aabb min="0 0" max="4 2"/>
    <obb center="1 2" half-size="4 2" degrees="30"/>
    <segment a="0 0" b="4 2"/>
    <capsule a="0 0" b="4 2" radius="1"/>
    <polygon points="0 0, 4 0, 0 3"/>
    <ellipse center="1 2" radii="4 2" direction="0.6 0.8"/>
    <sector center="1 2" radius="3" degrees="-90" spread="120"/>
    <sector center="1 2" radius="3" spread-radians="0.001"/>
    <beam nodes="0 0 1, 9 0 2, 9 9 1" harmless-ends="0 3"/>
  </object>
</dungeon>

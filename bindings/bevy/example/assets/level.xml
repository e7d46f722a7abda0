<dungeon version="1" tile-size="16">
  <tile symbol="/" form="half max-x max-y"/>
  <tile symbol="\" form="half min-x max-y"/>
  <tile symbol="-" form="one-way min-y"/>
  <grid>
    <row>########################################</row>
    <row>#......................................#</row>
    <row>#......................................#</row>
    <row>#......................................#</row>
    <row>#......................................#</row>
    <row>#......................................#</row>
    <row>#...........................-----......#</row>
    <row>#......................................#</row>
    <row>#......................................#</row>
    <row>#.................................---..#</row>
    <row>#......................................#</row>
    <row>#...#####..............................#</row>
    <row>#.............................---......#</row>
    <row>#......................................#</row>
    <row>#......................................#</row>
    <row>#.................................---..#</row>
    <row>#......................................#</row>
    <row>#............../###\...................#</row>
    <row>#............./#####\..................#</row>
    <row>########################################</row>
  </grid>
  <spawn name="start" class="hero" at="40 280"/>
  <spawn class="crate" at="120 280"/>
  <spawn class="lift" at="260 200"/>
  <spawn class="turret" at="320 60"/>
  <spawn class="bats" at="80 60"/>
  <trigger class="coin"><circle center="80 290" radius="5"/></trigger>
  <trigger class="coin"><circle center="200 290" radius="5"/></trigger>
  <trigger class="coin"><circle center="280 255" radius="5"/></trigger>
  <trigger class="coin"><circle center="568 224" radius="5"/></trigger>
  <trigger class="coin"><circle center="504 176" radius="5"/></trigger>
  <trigger class="coin"><circle center="568 128" radius="5"/></trigger>
  <trigger class="coin"><circle center="488 80" radius="5"/></trigger>
  <trigger class="coin"><circle center="100 160" radius="5"/></trigger>
</dungeon>

<?xml version="1.0" encoding="UTF-8"?>
<dungeon version="2" tile-size="16">
  <tile symbol="=" name="plank" form="one-way min-y">
    <aabb min="0 4" max="16 8"/>
  </tile>
  <grid>
    <row>#=#</row>
  </grid>
</dungeon>

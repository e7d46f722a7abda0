<?xml version="1.0" encoding="UTF-8"?>
<dungeon version="1" tile-size="16">
  <chunks>
    <chunk x="-3" y="100000">
      <row>################</row>
      <row>#.+#############</row>
      <row>################</row>
      <row>################</row>
      <row>################</row>
      <row>################</row>
      <row>################</row>
      <row>################</row>
      <row>################</row>
      <row>################</row>
      <row>################</row>
      <row>################</row>
      <row>################</row>
      <row>################</row>
      <row>################</row>
      <row>################</row>
    </chunk>
  </chunks>
</dungeon>

<?xml version="1.0" encoding="UTF-8"?>
<!-- Try: kasuri map render samples/crypt.xml -o crypt.svg -->
<dungeon version="1" tile-size="16">
  <property name="name" value="The Sunken Crypt"/>

  <!-- Layer 0 walks. Arrows, on any other layer, fly over the water. -->
  <tile symbol="~" name="water" form="full" blocks="0"/>
  <tile symbol="," name="moss" form="floor"/>
  <tile symbol="%" name="cracked wall" form="full">
    <property name="hit-points" value="3"/>
  </tile>
  <tile symbol="o" name="pillar">
    <circle center="8 8" radius="6"/>
  </tile>
  <tile symbol="v" name="ledge" form="one-way min-y"/>
  <tile symbol="◤" form="half min-x min-y"/>
  <tile symbol="◥" form="half max-x min-y"/>
  <tile symbol="◢" form="half max-x max-y"/>
  <tile symbol="◣" form="half min-x max-y"/>

  <grid>
    <row>########################################</row>
    <row>#......#######◤..........◥##############</row>
    <row>#......######◤............◥####.......##</row>
    <row>#......++++++...o..o..o....++++.......##</row>
    <row>#......######..............####.......##</row>
    <row>#......######...o..o..o....####.......##</row>
    <row>###+#########◣............◢#######+#####</row>
    <row>###+##########◣..........◢########+#####</row>
    <row>###+###############vv#####%%######+#####</row>
    <row>###+++++###########++#####..###◤.....◥##</row>
    <row>#######+###########++#####..++++......##</row>
    <row>###,,,,.,,####,,,...........###.......##</row>
    <row>##,,,~~~,,,##,,~~~~++~~~~...###◣.....◢##</row>
    <row>#,,~~~~~~,,,,,~~~~~++~~~~~,,######+#####</row>
    <row>#,,~~~~~~~~~~~~~~~~++~~~~~~,######+#####</row>
    <row>#,,,~~~~~~~~~~~~~~~++~~~~~~,###◤.....◥##</row>
    <row>##,,,~~~~,,,,~~~~~~++~~~~,,,##◤.......◥#</row>
    <row>###,,,,,,,##,,,,,......,,,,+++.........#</row>
    <row>#####,,,######,,,......,,#####◣.......◢#</row>
    <row>###############################◣.....◢##</row>
    <row>########################################</row>
  </grid>

  <room name="Stairs" x="1" y="1" width="6" height="5"/>
  <room name="Hall of pillars" x="13" y="1" width="14" height="7"/>
  <room name="Ossuary" x="31" y="2" width="7" height="4"/>
  <room name="Lake" x="1" y="11" width="27" height="8"/>
  <room name="Tomb" x="30" y="15" width="9" height="5"/>

  <spawn name="start" cell="2 4"/>
  <spawn class="skeleton" cell="24 4"/>
  <spawn class="skeleton" cell="36 4"/>
  <spawn class="slime" cell="6 17"/>
  <spawn class="lich" cell="37 17"/>
  <trigger name="ambush">
    <circle center="552 176" radius="22"/>
  </trigger>
  <wall class="sarcophagus">
    <aabb min="532 294" max="572 308"/>
  </wall>
  <wall class="fallen pillar">
    <obb center="390 186" half-size="20 4" degrees="-15"/>
  </wall>
</dungeon>

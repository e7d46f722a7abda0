<!-- before --><dungeon version="1">
<!-- above --><tile symbol="~" form="full"/> <!-- beside -->
<grid><row>.<!-- in -->~</row><!-- between --><row>##</row></grid>
<wall><!-- shape --><point at="1 1"/><own/> <!-- unknown --></wall>
</dungeon><!-- after -->

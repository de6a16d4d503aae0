<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="crypt" tilewidth="16" tileheight="16" tilecount="5" columns="5">
 <image source="crypt.png" width="80" height="16"/>
 <tile id="0" type="floor"/>
 <tile id="1" type="wall"/>
 <tile id="2" type="ledge-right"/>
 <tile id="3" type="crumble"/>
 <tile id="4" type="moss"/>
</tileset>

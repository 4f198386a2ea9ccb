<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE shop [<!ENTITY a "b">]>
<shop><item n="R&D">Cup &amp; saucer &eacute; &#x1; 1 < 2<![CDATA[<b>&]]><!-- c --></item></shop>
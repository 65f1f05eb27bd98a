<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/a/"><author><name>A</name></author><entry><id>1</id><title type="html">&lt;i>T</title><link rel="alternate" href="1"/>
<updated>2026-12-28T09:00:00.5Z</updated><published>20261228T090000Z</published><summary type="text">s</summary><content type="xhtml"><div><a/><br/>x</div></content></entry></feed>

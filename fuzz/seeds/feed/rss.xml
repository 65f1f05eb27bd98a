<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE rss [<!ENTITY e "x">]><rss version="2.0" xmlns:m="http://search.yahoo.com/mrss/"><channel><title>News</title><link>/</link><ttl>60</ttl>
<item rdf:about="https://a.example/1"><title>Q &amp; <b>A</b> &#x41;&hellip;</title><link>/1</link><guid isPermaLink="false">1</guid><author>a@a.example (A)</author>
<pubDate>Mon, 28 Dec 2026 6:00:00 pm +0900 (JST)</pubDate><dc:date>令和8年12月28日 午後6時00分</dc:date><description><![CDATA[<p>x</p>]]></description><content:encoded>&lt;p></content:encoded>
<enclosure url="/a.png" type="image/png"/><m:content url="/b" width="9"><m:thumbnail url="/c"/></m:content><!-- c --></item></channel></rss>

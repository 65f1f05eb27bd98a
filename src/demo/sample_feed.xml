<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>{{ publication.name }}</title>
  {% for (place, article) in publication.articles.iter().enumerate() %}
  <entry>
    <id>{{ self.link(article, place) }}</id>
    <link href="{{ self.link(article, place) }}"/>
    <title>{{ article.title }}</title>
    <updated>{{ self.date(article) }}</updated>
    <content type="html"><![CDATA[{% for paragraph in article.text %}<p>{{ paragraph }}</p>{% endfor %}]]></content>
  </entry>
  {% endfor %}
</feed>

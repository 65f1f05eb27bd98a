<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:gr="http://www.google.com/schemas/reader/atom/">
  <id>{{ self.atom_id() }}</id>
  <title>{{ title }}</title>
  <updated>{{ self::date(updated) }}</updated>
  {%- if let Some(continuation) = continuation %}
  <gr:continuation>{{ continuation }}</gr:continuation>
  {%- endif %}
  {%- for item in items %}
  <entry>
    <id>{{ item.id() }}</id>
    <title type="text">{{ item.card.title }}</title>
    {%- if let Some(url) = item.card.source.url %}
    <link rel="alternate" type="text/html" href="{{ url }}"/>
    {%- endif %}
    <author><name>{{ item.card.author.as_ref().unwrap_or(item.card.source.name) }}</name></author>
    <published>{{ self::date(item.card.published) }}</published>
    <updated>{{ self::date(item.card.published) }}</updated>
    {%- for tag in item.tags %}
    <category scheme="http://www.google.com/reader/" term="{{ tag }}"{% if let Some(state) = tag.state() %} label="{{ state }}"{% endif %}/>
    {%- endfor %}
    {%- if !item.tags.is_empty() && !item.card.read %}
    <category scheme="http://www.google.com/reader/" term="user/-/state/com.google/fresh" label="fresh"/>
    {%- endif %}
    <content type="html">{{ item.html }}</content>
    <source><title>{{ item.card.source.name }}</title></source>
  </entry>
  {%- endfor %}
</feed>

//! Words out of HTML.

use kawaraban_feed_parser::plain_text;

#[test]
fn plain_text_is_what_a_reader_would_see() {
    for (html, expected) in [
        ("<h1>One</h1><P>two<br>three</P><ul><li>a<li>b</ul>", "One two three a b"),
        ("量子<b>暗</b><a href='/?a>b'>号</a>", "量子暗号"),
        ("<ruby>瓦<rp>(</rp><rt>かわら</ruby>版", "瓦版"),
        ("a<script>if (1<2) '</p>'</SCRIPT><style>p{}</style><!-- <p>no</p> -->b", "ab"),
        (" &lt;p&gt; &amp;amp;\n\t&nbsp;\u{3000}1 < 2\0\u{7f} ©", "<p> &amp; 1 < 2 ©"),
        ("cut <a href=\"/of", "cut"),
    ] {
        assert_eq!(plain_text(html), expected, "{html}");
    }
}

"""escpipe_accept, in a real nginx."""

import gzip
import itertools
import unittest

from e2e.net.http_case import HTML
from e2e.net.nginx import NginxCase

OFFER = 'escpipe_accept text/markdown "html-markdown";'
ASKS = {"Accept": "text/markdown"}
MARKDOWN_TYPE = "text/markdown; charset=utf-8"
PROSE = "日本語の表示をソフトで試します。" * 20
PAGE = f"<nav><a href=/>Home</a></nav><article><h1>窓辺</h1><p>{PROSE}</p></article>"
MARKDOWN = f"[Home](/)\n\n# 窓辺\n\n{PROSE}\n"
FILES = {
    "index.html": PAGE.encode(),
    "old.html": f"<meta charset=shift_jis>{PAGE}".encode("shift_jis"),
    "a.txt": b"<p>plain",
}
CACHE = "proxy_cache pages; proxy_cache_valid 1h; add_header X-Cache $upstream_cache_status;"
ZONE = "proxy_cache_path cache keys_zone=pages:1m;"


class SiteTests:
    """What holds wherever the pages come from. `self.site(directives)` serves FILES."""

    def assert_is_markdown(self, response, body=MARKDOWN):
        names = "Content-Type", "X-Content-Type-Options", "Content-Encoding", "Content-Length"
        self.assertEqual(
            [response.status, *map(response.getheader, names), response.read().decode()],
            [200, MARKDOWN_TYPE, "nosniff", None, None, body],
        )
        self.assert_varies(response)

    def assert_varies(self, response):
        (vary,) = response.headers.get_all("Vary")
        self.assertEqual(vary.split(", ").count("Accept"), 1)

    def test_each_client_gets_its_own_form(self):
        site = self.site(OFFER)
        for _, path, coding in itertools.product(range(2), ("/", "/old.html"), ("gzip", "br")):
            self.assert_is_markdown(self.get(site, path, ASKS | {"Accept-Encoding": coding}))
            page = self.get(site, path)
            self.assertEqual(page.read(), FILES[path[1:] or "index.html"])
            self.assertEqual(page.getheader("Content-Type"), "text/html")
            self.assert_varies(page)

    def test_recipe_of_the_manual_leaves_out_the_menu(self):
        site = self.site('escpipe_accept text/markdown "html-markdown:main";')
        markdown = self.get(site, "/", ASKS).read().decode()
        self.assertEqual((PROSE in markdown, "Home" in markdown), (True, False), markdown)

    def test_head_has_the_headers_of_get(self):
        site = self.site(OFFER)
        head = self.get(site, "/", ASKS, "HEAD")
        self.assert_is_markdown(head, "")
        self.assertEqual(head.getheader("ETag"), self.get(site, "/", ASKS).getheader("ETag"))

    def test_range_gets_all_of_the_form(self):
        site = self.site(OFFER)
        for path in ("/", "/index.html"):
            self.assert_is_markdown(self.get(site, path, ASKS | {"Range": "bytes=5-9"}))
            part = self.get(site, path, {"Range": "bytes=5-9"})
            self.assertEqual((part.status, part.read()), (206, FILES["index.html"][5:10]))
            self.assert_varies(part)

    def test_each_form_has_a_tag_and_a_304_of_its_own(self):
        forms = {}, ASKS, {"Accept": "text/plain"}
        for also in ("", "escpipe to-utf8;"):
            site = self.site(f"{OFFER} escpipe_accept text/plain html-links; {also}")
            tags = [self.get(site, "/", form).getheader("ETag") for form in forms]
            self.assertEqual(len({tag.removeprefix("W/") for tag in tags}), 3)
            date = {"If-Modified-Since": self.get(site, "/").getheader("Last-Modified")}
            for form, own in zip(forms, tags, strict=True):
                conditions = [({"If-None-Match": tag} | date, tag == own) for tag in tags]
                conditions += [({"If-None-Match": ", ".join(tags)}, True), (date, True)]
                conditions += [({"If-None-Match": "*"}, True)]
                for condition, is_fresh in conditions:
                    response = self.get(site, "/", form | condition)
                    self.assertEqual(
                        (response.status, response.getheader("ETag")),
                        (304 if is_fresh else 200, own),
                        (also, form, condition),
                    )
                    self.assert_varies(response)

    def test_other_types_and_statuses_are_left_alone(self):
        site = self.site(OFFER)
        text = self.get(site, "/a.txt", ASKS)
        self.assertEqual((text.read(), text.getheader("Vary")), (FILES["a.txt"], None))
        again = self.get(site, "/a.txt", ASKS | {"If-None-Match": text.getheader("ETag")})
        self.assertEqual((again.status, again.getheader("ETag")), (304, text.getheader("ETag")))
        missing = self.get(site, "/missing", ASKS)
        self.assertEqual((missing.status, missing.getheader("Content-Type")), (404, "text/html"))
        self.assert_varies(missing)


class Static(SiteTests, NginxCase):
    def site(self, directives):
        return self.nginx(directives, FILES)

    def test_weights(self):
        site = self.site(f"{OFFER} escpipe_accept text/plain html-links;")
        for accept, expected in {
            "": "html",
            "*/*": "html",
            "text/*": "html",
            "text/html,application/xhtml+xml,*/*;q=0.8": "html",
            "text/markdown-extra, application/markdown": "html",
            'text/html;note="a, text/markdown"': "html",
            "text/markdown;q=0": "html",
            "text/markdown;q=high": "html",
            "text/markdown;q=0.9, text/html": "html",
            "text/markdown;q=0.9, */*": "html",
            "text/markdown;q=0.5, text/*;q=0.501, */*;q=0.1": "html",
            "text/markdown;q=0.5, text/html;q=0.4, */*": "markdown",
            "text/markdown;q=0.001": "markdown",
            "text/html, text/markdown": "markdown",
            "text/markdown, */*": "markdown",
            "Text/Markdown ; charset=utf-8 ; Q=1.0000,text/html;q=1": "markdown",
            "text/plain, text/markdown": "markdown",
            "text/plain, text/markdown;q=0.9": "plain",
        }.items():
            response = self.get(site, "/", {"Accept": accept})
            self.assertEqual(response.headers.get_content_subtype(), expected, accept)

    def test_inheritance_and_the_place_of_escpipe(self):
        site = self.nginx(
            """location /off/ { alias ./; escpipe_accept off; }
               location /own/ { alias ./; escpipe_accept text/plain html-text; }""",
            FILES,
            http=f"{OFFER} escpipe url-encode;",
        )
        self.assert_is_markdown(self.get(site, "/", ASKS))
        for path, vary in (("/off/", None), ("/own/", "Accept")):
            response = self.get(site, path, ASKS)
            self.assertEqual((response.read(3), response.getheader("Vary")), (b"%3C", vary))

    def test_escpipe_labels_markdown_too(self):
        response = self.get(self.site("escpipe html-markdown;"), "/")
        self.assertEqual(response.getheader("Content-Type"), MARKDOWN_TYPE)
        self.assertEqual(response.read().decode(), MARKDOWN)

    def test_result_is_compressed_by_its_own_type(self):
        site = self.site(f"{OFFER} gzip on; gzip_types text/markdown;")
        body = self.get(site, "/", ASKS | {"Accept-Encoding": "gzip"}).read()
        self.assertEqual(gzip.decompress(body).decode(), MARKDOWN)


class Proxied(SiteTests, NginxCase):
    caching = ""

    def site(self, directives, origin="gzip on; gzip_vary on;"):
        # Over HTTP/1.0, which proxy_pass speaks, nginx would not compress.
        address = self.nginx(f"gzip_http_version 1.0; {origin}", FILES).address
        location = f"{directives} {self.caching} proxy_pass http://{address};"
        return self.nginx(f"location / {{ {location} }}", http=ZONE)


class Cached(Proxied):
    caching = CACHE

    def test_one_stored_page_serves_both_forms(self):
        site = self.site(OFFER, origin="")
        for form, cache in ((ASKS, "MISS"), ({}, "HIT"), (ASKS, "HIT")):
            response = self.get(site, "/", form)
            self.assertEqual(response.getheader("X-Cache"), cache)
            self.assertEqual(response.read().decode(), MARKDOWN if form else PAGE)

    def test_cache_in_front_keeps_the_forms_apart(self):
        site = self.site("", origin=f"{OFFER} gzip_vary on; gzip on;")
        for cache, form in itertools.product(("MISS", "HIT"), (ASKS, {})):
            response = self.get(site, "/", form)
            self.assertEqual(response.getheader("X-Cache"), cache)
            self.assertEqual(response.read().decode(), MARKDOWN if form else PAGE)


class Upstream(NginxCase):
    def exchange(self, asked, *headers, **answer):
        upstream = self.upstream()
        nginx = self.nginx(f"location / {{ {OFFER} proxy_pass http://{upstream.address}; }}")
        client = self.request(nginx, "/", asked)
        self.answer(upstream, *headers, **answer).close()
        return self.response(client)

    def test_is_asked_for_html_and_its_vary_and_label_count(self):
        headers = f"{HTML}; charset=Shift_JIS", "Vary: Cookie", "Vary: Accept-Language"
        response = self.exchange(ASKS, *headers, body=PAGE.encode("shift_jis"))
        self.assertIn("accept: text/markdown, text/html;q=0.001\r\n", self.upstream_request)
        self.assertEqual(response.headers.get_all("Vary"), ["Cookie, Accept-Language, Accept"])
        self.assertEqual(response.read().decode(), MARKDOWN)

    def test_gets_its_tag_back_as_it_spelled_it(self):
        for own in ('"a,1"', 'W/"a,1"'):
            tag = self.exchange(ASKS, HTML, f"ETag: {own}", body=b"a").getheader("ETag")
            asked = ASKS | {"If-None-Match": f'"other", {tag}'}
            response = self.exchange(asked, f"ETag: {own}", status="304 Not Modified")
            self.assertIn(f"if-none-match: {own.lower()}\r\n", self.upstream_request)
            self.assertEqual(response.getheader("ETag"), tag)

    def test_what_must_not_be_converted_keeps_its_type_and_tag(self):
        for headers, body in ((["Cache-Control: no-transform"], b"<p>a"), ([], b"%PDF-1.4\n<p>")):
            response = self.exchange(ASKS, HTML, 'ETag: "1"', *headers, body=body)
            got = [response.getheader(name) for name in ("Content-Type", "ETag", "Vary")]
            self.assertEqual([*got, response.read()], ["text/html", '"1"', "Accept", body])


if __name__ == "__main__":
    unittest.main()

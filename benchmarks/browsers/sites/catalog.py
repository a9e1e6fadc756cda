"""The sites, by batch."""

from functools import partial

from benchmarks.browsers.sites import generated, shipped
from benchmarks.browsers.sites.builder import Site
from benchmarks.browsers.sites.bundled import bundled

_REACT = "react@19.2.0 react-dom@19.2.0"
_VUE = "vue@3.5.22"
_SPECS = "@readme/oas-examples@7.0.0"


def _fonts(*names: str) -> str:
    return " ".join(f"@fontsource/{name}@5.2.5" for name in names)


def _own(name: str, batch: int, pages: str, *npm: str) -> Site:
    """A site from `sources/NAME`: its home page and `pages`."""
    paths = ("/", *(f"/{page}.html" for page in pages.split()))
    return Site(name, batch, paths, bundled, " ".join(("esbuild@0.25.12", *npm)))


_FIRST = (
    Site(
        "vitepress",
        1,
        ("/", "/markdown-examples.html", "/encapsulation.html", "/lts.html"),
        generated.vitepress,
        "vitepress@1.6.4 fastify@5.6.1",
    ),
    Site(
        "mkdocs-material",
        1,
        ("/", "/requests/", "/config/"),
        generated.mkdocs_material,
        pip="mkdocs-material==9.6.22 mkdocs==1.6.1",
    ),
    Site(
        "swagger-ui",
        1,
        ("/petstore.html", "/uspto.html", "/file-uploads.html"),
        shipped.swagger_ui,
        f"swagger-ui-dist@5.30.2 {_SPECS}",
    ),
    Site("reveal", 1, ("/", "/code.html", "/table.html"), shipped.reveal, "reveal.js@5.2.1"),
    _own(
        "mui",
        1,
        "settings catalog",
        "@mui/material@7.3.5 @mui/x-charts@8.17.0 @emotion/react@11.14.0 @emotion/styled@11.14.1",
        "material-icons@1.13.14",
        _REACT,
        _fonts("roboto"),
    ),
    _own("element-plus", 1, "form detail", "element-plus@2.11.7", _VUE),
    _own("chartjs", 1, "shares form", "chart.js@4.5.1 @picocss/pico@2.1.1"),
    _own(
        "bootstrap-arabic",
        1,
        "article checkout",
        "bootstrap@5.3.8 bootstrap-icons@1.13.1",
        _fonts("cairo"),
    ),
    _own(
        "agency",
        1,
        "pricing contact",
        "bootstrap@5.3.8 bootstrap-icons@1.13.1 swiper@11.2.10 aos@2.3.4",
        _fonts("poppins"),
    ),
    _own(
        "shop",
        1,
        "product cart",
        "bulma@1.0.4 @fortawesome/fontawesome-free@6.7.2",
        _fonts("dm-sans"),
    ),
    _own("magazine", 1, "article archive", _fonts("playfair-display", "source-serif-4")),
)

_SPHINX = "sphinx==8.2.3 myst-parser==4.0.1"
_SECOND = (
    Site(
        "docusaurus",
        2,
        ("/", "/docs/tutorial-basics/markdown-features/", "/blog/"),
        generated.docusaurus,
        "create-docusaurus@3.9.2 @docusaurus/core@3.9.2 @docusaurus/preset-classic@3.9.2 "
        f"@docusaurus/faster@3.9.2 {_REACT}",
    ),
    Site(
        "sphinx-furo",
        2,
        ("/", "/why.html", "/entry-points.html"),
        partial(generated.sphinx, "furo", "click", "8.2.1"),
        pip=f"{_SPHINX} furo==2025.9.25",
    ),
    Site(
        "sphinx-shibuya",
        2,
        ("/installation.html", "/debugging.html", "/logging.html"),
        partial(generated.sphinx, "shibuya", "flask", "3.1.2"),
        pip=f"{_SPHINX} shibuya==2025.10.21",
    ),
    Site(
        "uikit",
        2,
        ("/tests/index.html", "/tests/article.html", "/tests/comment.html"),
        shipped.uikit,
        "uikit@3.24.2",
    ),
    _own(
        "vuetify", 2, "booking journal", "vuetify@3.10.8 @mdi/font@7.4.47", _VUE, _fonts("roboto")
    ),
    _own("shoelace", 2, "event walks", "@shoelace-style/shoelace@2.20.1 fullcalendar@6.1.19"),
    _own("echarts", 2, "sales cities", "echarts@6.0.0"),
    _own("antd-hebrew", 2, "order article", "antd@5.28.0", _REACT, _fonts("heebo")),
    _own(
        "restaurant",
        2,
        "menu reserve",
        "jquery@3.7.1 slick-carousel@1.8.1 remixicon@4.6.0",
        _fonts("cormorant-garamond", "great-vibes", "lato"),
    ),
    _own(
        "travel",
        2,
        "tour map",
        "foundation-sites@6.9.0 flatpickr@4.6.13 material-symbols@0.39.0",
        "leaflet@1.9.4 topojson-client@3.1.0 world-atlas@2.0.2",
        _fonts("montserrat"),
    ),
    _own("portfolio", 2, "project about", "masonry-layout@4.2.2", _fonts("syne", "space-grotesk")),
)

_THIRD = (
    Site(
        "starlight",
        3,
        ("/", "/proxy/", "/errors/"),
        generated.starlight,
        "astro@5.15.3 @astrojs/starlight@0.36.2 undici@7.16.0",
    ),
    Site(
        "typedoc",
        3,
        ("/", "/classes/Argument.html", "/interfaces/OutputConfiguration.html"),
        generated.typedoc,
        "typedoc@0.28.14 typescript@5.9.3 commander@14.0.2",
    ),
    Site(
        "mdbook",
        3,
        (
            "/ch01-02-hello-world.html",
            "/ch03-01-variables-and-mutability.html",
            "/ch00-00-introduction.html",
        ),
        shipped.mdbook,
        "clipboard@2.0.11",
    ),
    Site(
        "pdoc",
        3,
        ("/itsdangerous/signer.html", "/itsdangerous/exc.html", "/itsdangerous/timed.html"),
        generated.pdoc,
        pip="pdoc==16.0.0 itsdangerous==2.2.0",
    ),
    _own("mantine", 3, "account journal", "@mantine/core@8.3.6 @mantine/hooks@8.3.6", _REACT),
    _own(
        "carbon",
        3,
        "request grid",
        "@carbon/react@1.94.0 @carbon/styles@1.93.0 ag-grid-react@34.3.1",
        _REACT,
        _fonts("ibm-plex-sans"),
    ),
    _own(
        "apex-plotly",
        3,
        "seasons study",
        "apexcharts@4.7.0 plotly.js-cartesian-dist-min@3.0.1",
        _fonts("nunito"),
    ),
    _own("ionic-arabic", 3, "orders settings", "@ionic/core@8.7.8", _fonts("tajawal")),
    _own(
        "festival",
        3,
        "programme tickets",
        "@splidejs/splide@4.1.4 @phosphor-icons/web@2.1.2",
        _fonts("outfit"),
    ),
    _own(
        "realty",
        3,
        "search listing",
        "fomantic-ui-css@2.9.4 jquery@3.7.1 owl.carousel@2.3.4 nouislider@15.8.1",
    ),
    _own(
        "bakery",
        3,
        "story order",
        "boxicons@2.1.4 animate.css@4.1.1",
        _fonts("fraunces", "quicksand"),
    ),
)

_TAILWIND = "tailwindcss@4.1.17 @tailwindcss/cli@4.1.17"
_FOURTH = (
    Site(
        "next",
        4,
        ("/", "/journal/", "/journal/meadow/"),
        generated.next_export,
        f"next@16.0.10 create-next-app@16.0.10 geist@1.5.1 {_REACT}",
    ),
    Site(
        "docsify",
        4,
        ("/child-loggers.html", "/redaction.html", "/lts.html"),
        generated.docsify,
        "docsify@4.13.1 pino@9.14.0",
    ),
    Site(
        "redoc",
        4,
        ("/petstore-expanded.html", "/callbacks.html", "/link-example.html"),
        shipped.redoc,
        f"redoc@2.5.2 {_SPECS}",
    ),
    _own(
        "notebook",
        4,
        "diagrams code",
        "katex@0.16.25 mermaid@11.12.1 github-markdown-css@5.8.1",
        "codemirror@6.0.2 @codemirror/lang-javascript@6.2.4",
    ),
    _own(
        "shadcn",
        4,
        "orders settings",
        "radix-ui@1.4.3 class-variance-authority@0.7.1 lucide-react@0.553.0 recharts@3.3.0",
        _TAILWIND,
        _REACT,
        _fonts("inter"),
    ),
    _own("chakra", 4, "join prints", "@chakra-ui/react@3.29.0 @emotion/react@11.14.0", _REACT),
    _own("vega", 4, "shares trends", "vega@6.2.0 vega-lite@6.4.1 vega-embed@7.0.2"),
    _own("daisyui-hebrew", 4, "account order", "daisyui@5.4.7", _TAILWIND, _fonts("rubik")),
    _own(
        "saas",
        4,
        "pricing article",
        "@tailwindcss/forms@0.5.10 @tailwindcss/typography@0.5.19",
        _TAILWIND,
        _fonts("plus-jakarta-sans"),
    ),
    _own(
        "hotel",
        4,
        "rooms rates",
        "embla-carousel@8.6.0 lucide@0.553.0",
        _fonts("marcellus", "jost"),
    ),
    _own(
        "charity",
        4,
        "gallery donate",
        "glightbox@3.3.1 line-awesome@1.3.0",
        _fonts("oswald", "open-sans"),
    ),
)

_FIFTH = (
    Site(
        "sphinx-rtd",
        5,
        ("/installation.html", "/levels.html", "/request_data.html"),
        partial(generated.sphinx, "sphinx_rtd_theme", "werkzeug", "3.1.3"),
        pip=f"{_SPHINX} sphinx-rtd-theme==3.0.2",
    ),
    Site(
        "jsdoc",
        5,
        ("/", "/Limiter.html", "/limiter.js.html"),
        generated.jsdoc,
        "jsdoc@4.0.4 docdash@2.0.2 ws@8.18.3",
    ),
    Site(
        "rapidoc",
        5,
        ("/uspto.html", "/petstore-expanded.html", "/petstore.html"),
        shipped.rapidoc,
        f"rapidoc@9.3.8 {_SPECS}",
    ),
    Site(
        "spectre",
        5,
        ("/index.html", "/components/cards.html", "/elements/typography.html"),
        shipped.spectre,
        "spectre.css@0.5.9",
    ),
    _own(
        "primevue",
        5,
        "booking product",
        "primevue@4.4.1 @primeuix/themes@1.2.5 primeicons@7.0.0",
        _VUE,
        _fonts("figtree"),
    ),
    _own(
        "blueprint", 5, "settings library", "@blueprintjs/core@6.3.2 react@18.3.1 react-dom@18.3.1"
    ),
    _own(
        "billboard-plot",
        5,
        "report orders",
        "billboard.js@3.17.0 @observablehq/plot@0.6.17 tabulator-tables@6.3.1",
        _fonts("manrope"),
    ),
    _own("beercss-arabic", 5, "orders article", "beercss@3.12.13", _fonts("almarai")),
    _own("school", 5, "courses apply", "@materializecss/materialize@2.2.2", _fonts("raleway")),
    _own(
        "club",
        5,
        "timetable join",
        "@glidejs/glide@3.7.1 feather-icons@4.29.2",
        _fonts("bebas-neue", "barlow"),
    ),
    _own(
        "podcast",
        5,
        "episode support",
        "flickity@2.3.0 purecss@3.0.0",
        _fonts("dm-serif-display", "karla"),
    ),
)

SITES = (*_FIRST, *_SECOND, *_THIRD, *_FOURTH, *_FIFTH)

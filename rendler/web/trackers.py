"""Requests that count visitors or sell adverts, and that no page needs in order to show itself."""

import re

from rendler.web import urls

# Each with all that is under it.
_DOMAINS = """
2o7.net addthis.com addtoany.com adnxs.com adroll.com adsrvr.org amazon-adsystem.com amplitude.com
bat.bing.com bugsnag.com casalemedia.com chartbeat.com chartbeat.net clarity.ms clicky.com
cloudflareinsights.com crazyegg.com criteo.com criteo.net demdex.net doubleclick.net fullstory.com
getclicky.com goatcounter.com google-analytics.com googleadservices.com googlesyndication.com
googletagmanager.com googletagservices.com heapanalytics.com histats.com hotjar.com
hs-analytics.net hs-scripts.com imrworldwide.com matomo.cloud mc.yandex.com mc.yandex.ru
mixpanel.com moatads.com mouseflow.com mxpnl.com newrelic.com nr-data.net omtrdc.net openx.net
outbrain.com parsely.com pixel.wp.com plausible.io posthog.com pubmatic.com px.ads.linkedin.com
quantcount.com quantserve.com rubiconproject.com scorecardresearch.com segment.com segment.io
sentry-cdn.com sentry.io simpleanalyticscdn.com siteimproveanalytics.com siteimproveanalytics.io
snap.licdn.com statcounter.com static.ads-twitter.com stats.wp.com taboola.com tiqcdn.com
umami.is usefathom.com webtrends.com webtrendslive.com xiti.com adobedtm.com gc.zgo.at
connect.facebook.net hm.baidu.com
"""
# These only count. Adverts, tag managers, experiments and surveys can change how a page looks.
_COUNTER_DOMAINS = """
2o7.net analytics.google.com api.amplitude.com api2.amplitude.com api-js.mixpanel.com
api.mixpanel.com api.segment.io bam.nr-data.net bat.bing.com chartbeat.net clarity.ms
cloudflareinsights.com gc.zgo.at google-analytics.com hm.baidu.com in.getclicky.com
mc.yandex.com mc.yandex.ru p1.parsely.com pixel.quantserve.com pixel.wp.com plausible.io
px.ads.linkedin.com sc.omtrdc.net scorecardresearch.com simpleanalyticscdn.com
siteimproveanalytics.io stats.g.doubleclick.net stats.wp.com cdn.usefathom.com
"""
_COUNTERS = frozenset(_COUNTER_DOMAINS.split())
_KNOWN = _COUNTERS.union(_DOMAINS.split())
_FIRST_LABEL = re.compile(
    r"(analytics|beacon|matomo|metrics|piwik|pixel|stats|telemetry|track(er|ing))\d*\."
)
# What sites serve the same from their own hosts under.
_PATH = re.compile(
    r"/(analytics|beacon|fbevents|ga|gtag|gtm|matomo|piwik|plausible|s_code|track(er|ing)|urchin)"
    r"([.-]min)?\.(js|php)$|/(__utm|beacon|pixel|track(er|ing)?)\.(gif|png)$"
    r"|/(beacon|collect|gtag/js|pixel)/?$|^/cdn-cgi/(rum|zaraz)|^/_vercel/insights/|^/tr/?$"
)
# Where a site's own scripts send their reports. A page could have data of such a name too.
_REPORT = re.compile(
    r"/(analytics|csp[_-]?reports?|gen_204|heartbeat|log|log_?events?|logging|metrics|ping|rum"
    r"|telemetry|track(ing)?|(web[_-]?)?vitals|(browser|client)/(errors|stats))(/v?\d+)?/?$",
    re.IGNORECASE,
)


def is_counter(name: str) -> bool:
    return not _COUNTERS.isdisjoint(_known_domains(name))


def is_tracker(url: str, page: str = "") -> bool:
    """A site that has a tracker's name, such as tracker.debian.org, still needs its own files."""
    name, own = urls.hostname(url), page and urls.hostname(page)
    is_known = bool(_known_domains(name) - _known_domains(own))
    is_named_as_one = name != own and _FIRST_LABEL.match(name)
    return bool(is_known or is_named_as_one or _PATH.search(urls.path(url).partition("?")[0]))


def is_report(url: str, page: str) -> bool:
    """Whether a script's request seems only to tell of the visit."""
    return is_tracker(url, page) or bool(_REPORT.search(urls.path(url).partition("?")[0]))


def _known_domains(name: str) -> frozenset[str]:
    labels = name.split(".")
    return _KNOWN.intersection(".".join(labels[start:]) for start in range(len(labels)))

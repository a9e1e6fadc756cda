// Everything goes through the proxy, loopback too, and nothing goes round it.
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", PROXY_PORT);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", PROXY_PORT);
user_pref("network.proxy.no_proxies_on", "");
user_pref("network.proxy.allow_hijacking_localhost", true);
user_pref("network.proxy.testing_localhost_is_secure_when_hijacked", true);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.trr.mode", 5);
user_pref("network.dns.disablePrefetch", true);
user_pref("network.prefetch-next", false);
user_pref("network.http.http3.enable", false);
user_pref("network.http.speculative-parallel-limit", 0);
user_pref("media.peerconnection.ice.proxy_only", true);
user_pref("dom.security.https_first", false);

// No traffic or work of Firefox's own. Its remote agent turns off updates and telemetry itself.
user_pref("browser.chrome.site_icons", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.newtab.preload", false);
user_pref("browser.pagethumbnails.capturing_disabled", true);
user_pref("browser.region.network.url", "");
user_pref("browser.translations.enable", false);
user_pref("browser.ml.enable", false);
user_pref("browser.cache.disk.enable", false);
user_pref("browser.sessionstore.max_tabs_undo", 0);
user_pref("browser.sessionstore.interval", 86400000);
user_pref("browser.sessionhistory.max_total_viewers", 0);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.systemAddon.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("reader.parse-on-load.enabled", false);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("ui.prefersReducedMotion", 0);

// History would colour the links to pages that happened to be captured earlier.
user_pref("places.history.enabled", false);
user_pref("layout.css.visited_links_enabled", false);

// Lay out as Chromium does: no scrollbar, a mouse, the same default fonts, unrounded glyphs.
user_pref("ui.useOverlayScrollbars", 1);
user_pref("layout.testing.scrollbars.always-hidden", true);
user_pref("ui.primaryPointerCapabilities", 6);
user_pref("ui.allPointerCapabilities", 6);
user_pref("font.default.x-western", "serif");
user_pref("font.default.x-unicode", "serif");
user_pref("font.name.cursive.x-western", "Liberation Serif");
user_pref("font.name.cursive.x-unicode", "Liberation Serif");
user_pref("font.name.fantasy.x-western", "Liberation Serif");
user_pref("font.name.fantasy.x-unicode", "Liberation Serif");
user_pref("font.size.monospace.x-western", 13);
user_pref("font.size.monospace.x-unicode", 13);
user_pref("gfx.text.subpixel-position.force-enabled", true);
user_pref("toolkit.legacyUserProfileCustomizations.stylesheets", true); // chrome.css, content.css
user_pref("image.animation_mode", "none");
user_pref("general.smoothScroll", false);

// Firefox turns WebGL off where it finds no display to probe the graphics driver with.
user_pref("webgl.force-enabled", true);

// A screen is read as soon as it is scrolled to, so its images must be in the first frame.
user_pref("image.testing.decode-sync.enabled", true);
user_pref("apz.paint_skipping.enabled", false);

// The window is what is read, so no other tab and no prompt may come before the page.
user_pref("browser.tabs.loadDivertedInBackground", true);
user_pref("network.auth.subresource-http-auth-allow", 0);

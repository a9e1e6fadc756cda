// mdBook closes its sidebar in a narrow window. Debian's copy lacks the script for that.
if (innerWidth < 1080) document.documentElement.classList.replace("sidebar-visible", "sidebar-hidden");

// Fills localStorage before a page's own scripts run, and leaves alone what they have changed.
(byOrigin) => {
  try {
    for (const [name, value] of Object.entries(byOrigin[`${location.origin}/`] ?? {})) {
      if (localStorage.getItem(name) === null) localStorage.setItem(name, value);
    }
  } catch {
    // A sandboxed frame has no storage.
  }
}

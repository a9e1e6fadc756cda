// Runs in Firefox's own window.
/* global Services */
(prefs) => {
  const SETTERS = { boolean: "setBoolPref", number: "setIntPref", string: "setStringPref" };
  for (const [name, value] of Object.entries(prefs)) {
    if (value === null) Services.prefs.clearUserPref(name);
    else Services.prefs[SETTERS[typeof value]](name, value);
  }
}

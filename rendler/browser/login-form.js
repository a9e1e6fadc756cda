// Whether the page asks for a login. One that offers to log out only wants a password confirmed.
(logOut) => {
  const fields = [...document.querySelectorAll("input[type=password]")].filter(
    (each) => each.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
  );
  if (fields.length !== 1 || fields[0].autocomplete.includes("new-password")) return "false";
  const pattern = new RegExp(logOut, "i");
  const leaves = (each) =>
    pattern.test(`${each.textContent} ${each.value ?? ""} ${each.getAttribute("href")}`);
  return String(![...document.querySelectorAll("a, button, input[type=submit]")].some(leaves));
}

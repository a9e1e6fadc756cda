// Keeps dialogs and new windows from blocking the page, or taking the focus from it.
({ isLate }) => {
  const { apply } = Reflect;
  window.print = () => {};
  window.open = () => null;

  // Dialogs are dismissed. A loop that keeps asking is then confirmed, and an endless one gets an error.
  const [REPEATED, ENDLESS] = [1000, 100000];
  let questions = 0;
  for (const [name, no, yes] of [["alert"], ["confirm", false, true], ["prompt", null, "1"]]) {
    const ask = window[name];
    window[name] = function () {
      if (++questions > ENDLESS) throw new Error("Too many dialogs");
      const isForAPerson = !isLate && questions < 10 && navigator.userActivation?.isActive;
      return isForAPerson ? apply(ask, window, arguments) : questions > REPEATED ? yes : no;
    };
  }
}

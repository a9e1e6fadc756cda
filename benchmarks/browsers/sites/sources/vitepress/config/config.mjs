const link = (text, page) => ({ text, link: `/${page}` });

export default {
  title: "Server handbook",
  ignoreDeadLinks: true,
  themeConfig: {
    nav: [link("Home", ""), link("Guide", "encapsulation"), link("Examples", "markdown-examples")],
    search: { provider: "local" },
    sidebar: [
      { text: "Examples", items: [link("Markdown", "markdown-examples"), link("API", "api-examples")] },
      {
        text: "Reference",
        collapsed: false,
        items: ["Encapsulation", "Logging", "LTS"].map((name) => link(name, name.toLowerCase())),
      },
    ],
    socialLinks: [{ icon: "github", link: "/" }],
    footer: { message: "Released under the MIT License." },
  },
};

import { createApp } from "vue/dist/vue.esm-bundler.js";
import { createVuetify } from "vuetify/dist/vuetify.esm.js";
import content from "./content/en.json";

createApp({ data: () => content }).use(createVuetify({ theme: { defaultTheme: "dark" } })).mount("#app");

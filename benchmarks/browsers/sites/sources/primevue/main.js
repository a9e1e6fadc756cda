import Aura from "@primeuix/themes/aura";
import * as Prime from "primevue";
import { createApp } from "vue/dist/vue.esm-bundler.js";
import content from "./content/en.json";

const app = createApp({ data: () => content }).use(Prime.Config, { theme: { preset: Aura } });
for (const [name, component] of Object.entries(Prime)) app.component(`P${name}`, component);
app.mount("#app");

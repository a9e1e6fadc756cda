import ElementPlus from "element-plus";
import { createApp } from "vue/dist/vue.esm-bundler.js";
import content from "./content/en.json";

createApp({ data: () => content }).use(ElementPlus).mount("#app");

import { defineCustomElements } from "@ionic/core/loader";
import { addIcons } from "ionicons";
import * as icons from "ionicons/icons";

addIcons(icons);
defineCustomElements();

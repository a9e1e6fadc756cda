import { AutoInit } from "@materializecss/materialize";

AutoInit();

import type { Contributions } from "@alidade/core";

import { flightOps } from "./flights.js";
import { isDictEqual } from "./is-dict-equal.js";
import { checkTicketPrice } from "./tickets.js";

export const browser: Partial<Contributions> = { ops: [isDictEqual, checkTicketPrice, ...flightOps] };

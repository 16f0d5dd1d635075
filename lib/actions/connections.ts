"use server";

import { archiveConnection } from "@/lib/services/archive/archive";
import { saveConnection } from "@/lib/services/connections/save-connection";
import { action } from "./action";

export const archiveConnectionAction = action(archiveConnection);
export const saveConnectionAction = action(saveConnection);

"use client";

import { Search } from "lucide-react";
import { useState } from "react";
import { useWatch } from "react-hook-form";
import type { RequestOutput } from "@/lib/actions/requests";
import { subjectFields, type ErasureSubject, type SubjectKind } from "@/lib/core/erasure/schema";
import { linesOf } from "@/lib/core/values/text";
import { useRequest } from "../data/use-request";
import { Panel } from "../ui/card";
import { CredentialsForm, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, SelectField, TextareaField, TextField } from "../ui/form-fields";
import type { OptionItem } from "../ui/inputs";
import { Segmented } from "../ui/segmented";
import { Occurrences } from "./occurrences";

const KINDS: Record<SubjectKind, string> = {
  text: "Any text",
  userId: "User",
  sessionId: "Session",
  traceIds: "Traces",
  caseIds: "Cases",
};

const BLANK = { text: "", userId: "", sessionId: "", traceIds: "", datasetId: "", caseIds: "" };

type Values = typeof BLANK & { kind: SubjectKind };

function toSubject({ kind, datasetId, ...typed }: Values): ErasureSubject {
  if (kind === "caseIds") return { datasetId, caseIds: linesOf(typed.caseIds) };
  // A trace's address will do for its id.
  if (kind === "traceIds")
    return {
      traceIds: typed.traceIds.split(/[\s,]+/).flatMap((word) => word.replace(/^.*\/|\?.*$/g, "") || []),
    };
  return { [kind]: typed[kind] };
}

const ALSO_BY_TEXT =
  "To find them in other cases and in notes too, search for their name or address as text.";

function SubjectFields({ kind, datasets }: { kind: SubjectKind; datasets: OptionItem[] }) {
  switch (kind) {
    case "text":
      return (
        <TextField
          name="text"
          label="Text"
          hint="Such as an email address or a full name. Upper and lower case are the same."
        />
      );
    case "userId":
      return (
        <TextField name="userId" label="User id" hint={`As your app's traces give it. ${ALSO_BY_TEXT}`} />
      );
    case "sessionId":
      return (
        <TextField
          name="sessionId"
          label="Session id"
          hint={`As your app's traces give it. ${ALSO_BY_TEXT}`}
        />
      );
    case "traceIds":
      return <TextareaField name="traceIds" label="Trace ids" hint="One id or address on each line." />;
    case "caseIds":
      return (
        <>
          <SelectField
            name="datasetId"
            label="Dataset"
            blank={datasets.length === 0 && "None"}
            items={datasets}
          />
          <TextareaField name="caseIds" label="Case ids" hint="One on each line." />
        </>
      );
  }
}

interface Found {
  /** What was typed, as JSON. The findings are shown only while the form still says that. */
  typed: string;
  subject: ErasureSubject;
  preview: RequestOutput<"previewErasure">;
}

/** What is typed here names a person, so it goes into no draft and no address. */
export function FindPerson({ datasets }: { datasets: OptionItem[] }) {
  const request = useRequest();
  const [found, setFound] = useState<Found>();
  const blank: Values = { ...BLANK, kind: "text", datasetId: String(datasets[0]?.id ?? "") };
  const form = useSchemaForm(subjectFields, blank, toSubject);
  const values = { ...blank, ...useWatch({ control: form.control }) };

  async function find(subject: ErasureSubject) {
    const typed = JSON.stringify(toSubject(form.getValues()));
    setFound({ typed, subject, preview: await request("previewErasure", subject) });
  }

  function clear() {
    setFound(undefined);
    form.reset({ ...blank, kind: values.kind });
  }

  return (
    <Panel
      title="Erase a person"
      hint="Find where they occur, then erase the contents of those records. Scores and other figures stay."
    >
      <CredentialsForm form={form} onSubmit={find}>
        <div>
          <Segmented
            label="Find by"
            value={values.kind}
            options={KINDS}
            onChange={(kind) => (form.setValue("kind", kind), form.clearErrors())}
          />
        </div>
        <SubjectFields key={values.kind} kind={values.kind} datasets={datasets} />
        <FormError />
        <SubmitButton variant="secondary" icon={<Search />} className="justify-self-start">
          Find
        </SubmitButton>
      </CredentialsForm>
      {found?.typed === JSON.stringify(toSubject(values)) && <Occurrences {...found} onErased={clear} />}
    </Panel>
  );
}

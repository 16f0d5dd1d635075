// The few lines that send an app's traces to Assay. Both trace the OpenAI client, as the commonest case.
import { shellQuoted } from "@/lib/core/values/text";

export const LANGUAGES = { node: "Node.js", python: "Python" } as const;

export type Language = keyof typeof LANGUAGES;

function settings(url: string, key: string): string {
  return [
    `OTEL_EXPORTER_OTLP_ENDPOINT=${shellQuoted(url)}`,
    `OTEL_EXPORTER_OTLP_HEADERS='Authorization=Bearer%20${key}'`,
    // Python's default is gRPC.
    "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
    "OTEL_METRICS_EXPORTER=none",
    // By default the SDK drops a span's attributes after the 128th, and a long conversation has more.
    "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=10000",
    "OTEL_SERVICE_NAME=my-app",
    // A monitor gives its figures by version.
    "OTEL_RESOURCE_ATTRIBUTES=service.version=1.0",
  ]
    .map((line) => `export ${line}`)
    .join("\n");
}

const TRACING_MODULE = `import { OpenAIInstrumentation } from "@arizeai/openinference-instrumentation-openai";
import { NodeSDK } from "@opentelemetry/sdk-node";
import OpenAI from "openai";

const instrumentation = new OpenAIInstrumentation();
instrumentation.manuallyInstrument(OpenAI);
const sdk = new NodeSDK({ instrumentations: [instrumentation] });
sdk.start();
process.once("beforeExit", () => sdk.shutdown());`;

const TRACING_PYTHON = `from openinference.instrumentation.openai import OpenAIInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
OpenAIInstrumentor().instrument(tracer_provider=provider)`;

/** Each step's text, by its title. */
export function stepsFor(language: Language, url: string, key: string): Record<string, string> {
  if (language === "python") {
    return {
      Install:
        "pip install opentelemetry-sdk opentelemetry-exporter-otlp-proto-http openinference-instrumentation-openai",
      "Put at the top of your app": TRACING_PYTHON,
      "Run your app": `${settings(url, key)}\npython app.py`,
    };
  }
  return {
    Install: "npm install @opentelemetry/sdk-node @arizeai/openinference-instrumentation-openai",
    "Save as tracing.mjs": TRACING_MODULE,
    "Run your app": `${settings(url, key)}\nnode --import ./tracing.mjs app.js`,
  };
}

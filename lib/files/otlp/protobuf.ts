import protobuf from "protobufjs";
import type { Cursor, Encoding, Field } from "./encoding";

// The fields of OTLP that Assay reads. The bytes are the same in proto2, where a text that is not valid UTF-8 is
// repaired instead of failing its span.
const SCHEMA = `
  syntax = "proto2";

  message AnyValue {
    optional string stringValue = 1;
    optional bool boolValue = 2;
    optional int64 intValue = 3;
    optional double doubleValue = 4;
    optional ArrayValue arrayValue = 5;
    optional KeyValueList kvlistValue = 6;
    optional bytes bytesValue = 7;
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
  message KeyValue { optional string key = 1; optional AnyValue value = 2; }

  message Resource { repeated KeyValue attributes = 1; }
  message Scope { optional string name = 1; }

  message Span {
    optional bytes traceId = 1;
    optional bytes spanId = 2;
    optional bytes parentSpanId = 4;
    optional string name = 5;
    optional fixed64 startTimeUnixNano = 7;
    optional fixed64 endTimeUnixNano = 8;
    repeated KeyValue attributes = 9;
    optional uint32 droppedAttributesCount = 10;
    repeated Event events = 11;
    optional SpanStatus status = 15;
  }
  message Event { optional fixed64 timeUnixNano = 1; optional string name = 2; repeated KeyValue attributes = 3; }
  message SpanStatus { optional string message = 2; optional int32 code = 3; }

  message LogRecord {
    optional fixed64 timeUnixNano = 1;
    optional AnyValue body = 5;
    repeated KeyValue attributes = 6;
    optional bytes traceId = 9;
    optional bytes spanId = 10;
    optional fixed64 observedTimeUnixNano = 11;
    optional string eventName = 12;
  }

  message SpanReply { optional RejectedSpans partialSuccess = 1; }
  message RejectedSpans { optional int64 rejectedSpans = 1; optional string errorMessage = 2; }
  message LogRecordReply { optional RejectedLogs partialSuccess = 1; }
  message RejectedLogs { optional int64 rejectedLogRecords = 1; optional string errorMessage = 2; }
  message Status { optional string message = 2; }

  // These read a record's trace id alone.
  message SpanId { optional bytes traceId = 1; }
  message LogRecordId { optional bytes traceId = 9; }
`;

const { root } = protobuf.parse(SCHEMA);

const typeNamed = (name: string) => root.get(name) as protobuf.Type;

const LENGTH_DELIMITED = 2;

class ProtobufCursor implements Cursor {
  private readonly reader: protobuf.Reader;

  constructor(private readonly body: Buffer) {
    this.reader = protobuf.Reader.create(body);
  }

  *fields(wanted: Field[]): Generator<Field | undefined> {
    const { reader } = this;
    // The outermost message has no length before it.
    const end = reader.pos === 0 ? reader.len : reader.uint32() + reader.pos;
    while (reader.pos < end) {
      const tag = reader.uint32();
      const number = tag >>> 3;
      const wireType = tag & 7;
      const field = wanted.find((one) => one.number === number);
      if (number === 0 || (field && wireType !== LENGTH_DELIMITED))
        throw new Error(`a field is of the wrong type at byte ${reader.pos}`);
      if (!field) reader.skipType(wireType);
      yield field;
    }
    if (reader.pos > end) throw new Error(`a field overruns its message at byte ${end}`);
  }

  take(): Buffer {
    const length = this.reader.uint32();
    const start = this.reader.pos;
    return this.body.subarray(start, this.reader.skip(length).pos);
  }
}

export const binary: Encoding = {
  contentType: "application/x-protobuf",
  cursor: (body) => new ProtobufCursor(body),
  traceHint(type, bytes) {
    try {
      const { traceId } = typeNamed(`${type}Id`).decode(bytes) as unknown as { traceId: Buffer };
      return traceId.toString("hex", 0, 16);
    } catch {
      return "";
    }
  },
  decode: (type, bytes) => typeNamed(type).decode(bytes),
  encode: (type, message) => typeNamed(type).encode(message).finish(),
};

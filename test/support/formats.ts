import { crc32, deflateRawSync } from "node:zlib";

// Small files in other tools' formats, for the tests of `import`.

export const pretty = (value) => JSON.stringify(value, null, 1);

export function openAiLine(id, text, created = 1_700_000_000) {
  const body = {
    object: "chat.completion",
    model: "gpt-test",
    created,
    choices: [{ message: { role: "assistant", content: text } }],
    usage: { prompt_tokens: 5, completion_tokens: 2, total_tokens: 7 },
  };
  return { id: `batch_req_${id}`, custom_id: id, response: { status_code: 200, body }, error: null };
}

export function openAiError(id, message) {
  return {
    id: `batch_req_${id}`,
    custom_id: id,
    response: { status_code: 401, body: { error: { message } } },
    error: null,
  };
}

export function anthropicLine(id, content) {
  const usage = { input_tokens: 3, cache_read_input_tokens: 10, output_tokens: 2 };
  return { custom_id: id, result: { type: "succeeded", message: { model: "claude-test", content, usage } } };
}

/** A zstd frame that holds its bytes as one raw block. Node 20 has no zstd encoder. */
function zstdFrame(bytes) {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

/** A zip archive of `[name, text]` members, deflated or in two zstd frames each. */
export function zip(members, compression) {
  const [files, directory] = [[], []];
  let offset = 0;
  for (const [name, text] of members) {
    const bytes = Buffer.from(text);
    const packed =
      compression === "zstd"
        ? Buffer.concat([bytes.subarray(0, 9), bytes.subarray(9)].map(zstdFrame))
        : deflateRawSync(bytes);
    const shared = Buffer.alloc(26);
    shared.writeUInt16LE(compression === "zstd" ? 93 : 8, 4);
    shared.writeUInt32LE(crc32(bytes), 10);
    shared.writeUInt32LE(packed.length, 14);
    shared.writeUInt32LE(bytes.length, 18);
    shared.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    files.push(Buffer.concat([Buffer.from("PK\x03\x04"), shared, Buffer.from(name), packed]));
    directory.push(Buffer.concat([Buffer.from("PK\x01\x02\0\0"), shared, place, Buffer.from(name)]));
    offset += files.at(-1).length;
  }
  const end = Buffer.alloc(22);
  end.write("PK\x05\x06");
  end.writeUInt16LE(members.length, 8);
  end.writeUInt16LE(members.length, 10);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...files, ...directory, end]);
}

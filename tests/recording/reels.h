// A scene with something of everything in it, recorded into memory.
#pragma once
#include "sandbox/recording.h"
#include "support/scenes.h"

extern const char reel_scene[];

// Bytes for a reader, which counts what it reads.
typedef struct reel {
    buffer bytes;
    size_t visible; // The reader sees no more than this many.
    size_t bytes_read;
} reel;

size_t reel_read(void* reel_pointer, uint64_t offset, void* bytes, size_t size);

// Records a scene from now on, into `into` unless that is null, and within `byte_limit` unless that is zero.
void reel_record(sandbox_recording* recording, play* p, reel* into, uint64_t byte_limit);

// Records reel_scene for that long.
reel reel_make(double seconds);

wits_recording* reel_open(reel* r);

// Seeks, and fails the test with the recording's own words.
void reel_seek(wits_recording* recording, uint32_t frame);

// Reads all that a frame holds, and returns a hash of much of it. Zero if any of it cannot be read.
uint64_t reel_digest(wits_recording* recording, uint32_t frame);

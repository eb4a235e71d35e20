// Every shader begins with this, after the constants from shaders.py.
// Colours are worked out in integers, as the software back end does, so that the two agree.

// The part of the picture that is being drawn: left, top, width and height.
uniform ivec4 part;
// The picture's pixel at the sheet's origin, and 1 or -1 for the way that its rows run.
uniform ivec3 place;

#define PIXEL (place.xy + ivec2(gl_FragCoord.xy) * ivec2(1, place.z))

int word_at(isampler2D table, int word) {
    return texelFetch(table, ivec2(word & ((1 << ROW_BITS) - 1), word >> ROW_BITS), 0).r;
}

// These three take a place in bytes.
int int_at(isampler2D table, int at) {
    return word_at(table, at >> 2);
}

int short_at(isampler2D table, int at) {
    return (int_at(table, at) << (16 - 8 * (at & 2))) >> 16;
}

int byte_at(isampler2D table, int at) {
    return (int_at(table, at) >> (8 * (at & 3))) & 0xFF;
}

// Red, green, blue and alpha, from 0xAARRGGBB.
ivec4 channels(int pixel) {
    return (ivec4(pixel) >> ivec4(16, 8, 0, 24)) & 0xFF;
}

// The share is out of 256.
ivec3 mixed(ivec3 first, ivec3 second, int share) {
    return (first * (256 - share) + second * share) >> 8;
}

vec4 opaque(ivec3 colour) {
    return vec4(vec3(colour) / 255.0, 1.0);
}

// A level is stored a quarter above its number and a reach is tested at three quarters, so no
// rounding can change a comparison.
float depth_of(int level) {
    return (float(level) + 0.25) / 256.0;
}

// One of the six corners of a box's two triangles, cut to the part that is being drawn.
vec4 corner_of(int vertex, ivec2 first, ivec2 stop, float depth) {
    ivec2 is_far = (ivec2(0x1A, 0x34) >> (vertex % 6)) & 1;
    ivec2 pixel = clamp(first + is_far * (stop - first) - part.xy, ivec2(0), part.zw);
    vec2 across = 2.0 * vec2(pixel) / vec2(part.zw) - 1.0;
    return vec4(across.x, across.y * float(place.z), 2.0 * depth - 1.0, 1.0);
}

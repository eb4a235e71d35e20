// Places a sprite or a ribbon. `words` holds a Batch, as quads.py lays it out.

uniform isampler2D words;
uniform int starts[5];
// Whether this draw marks levels, and leaves the colours alone.
uniform bool marks;

flat out ivec4 keep;
flat out ivec4 wash;
// A sprite has its texel at the picture's origin and its width. A ribbon has its profile's first
// and last colour, its radius, and then 1, or 2 if it is hollow.
flat out ivec4 source;
flat out ivec4 core;
flat out ivec3 first_cut;
flat out ivec3 second_cut;

ivec4 weights(int at) {
    int low = int_at(words, at), high = int_at(words, at + 4);
    return ivec4(low >> 16, high, low, high >> 16) & 0xFFFF;
}

// The cut is moved to whole pixels. Its terms may overflow, but their sum at a pixel does not.
ivec3 cut(int at) {
    int a = int_at(words, at), b = int_at(words, at + 8), c = int_at(words, at + 16);
    return a == 0 ? ivec3(0) : ivec3(a * FINE, b * FINE, (a + b) * (FINE / 2) - c);
}

ivec2 pair(int at, int x, int y) {
    return ivec2(int_at(words, at + x), int_at(words, at + y));
}

ivec2 short_pair(int at, int x, int y) {
    return ivec2(short_at(words, at + x), short_at(words, at + y));
}

void main() {
    int quad = starts[4] + 2 * (gl_VertexID / 6);
    int where = word_at(words, quad), what = word_at(words, quad + 1);
    int layer = 4 * starts[0] + (what >> 16) * LAYER;
    ivec2 first, stop;
    if ((what & 0xFFFF) == RIBBON_MARK) {
        int at = 4 * starts[2] + where * RIBBON;
        int profile = starts[3] + byte_at(words, at + RIBBON_PROFILE);
        first = pair(at, RIBBON_LEFT, RIBBON_TOP);
        stop = pair(at, RIBBON_RIGHT, RIBBON_BOTTOM);
        keep = weights(at + RIBBON_KEEP);
        wash = weights(at + RIBBON_WASH);
        source = ivec4(
            word_at(words, profile),
            word_at(words, profile + 1) - 1,
            int_at(words, at + RIBBON_RADIUS),
            1 + byte_at(words, at + RIBBON_IS_HOLLOW));
        core = ivec4(pair(at, RIBBON_X0, RIBBON_Y0), pair(at, RIBBON_X1, RIBBON_Y1));
        first_cut = cut(at + RIBBON_CUTS);
        second_cut = cut(at + RIBBON_CUTS + 24);
    } else {
        int at = 4 * starts[1] + (what & 0xFFFF) * CELL;
        ivec2 size = short_pair(at, CELL_WIDTH, CELL_HEIGHT);
        first = (ivec2(where << 16, where) >> 16) + short_pair(at, CELL_LEFT, CELL_TOP);
        stop = first + size;
        keep = weights(layer + LAYER_KEEP);
        wash = weights(layer + LAYER_WASH);
        source = ivec4(int_at(words, at + CELL_START) - first.y * size.x - first.x, size.x, 0, 0);
        core = ivec4(0);
        first_cut = second_cut = ivec3(0);
    }
    int level = int_at(words, layer + LAYER_LEVEL), reach = int_at(words, layer + LAYER_REACH);
    if (level == SHADOW) {
        keep.rgb = ivec3(0);
        wash = ivec4(0);
        stop = marks ? first : stop;
    }
    float depth = marks ? depth_of(max(level, 0)) : depth_of(reach) + 0.5 / 256.0;
    gl_Position = corner_of(gl_VertexID, first, stop, depth);
}

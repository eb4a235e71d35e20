// The relief, the grid, the shores and the presence map, from a SampledGround.

// In this order: columns, rows, the shores' shares and patterns, and the fields' inks.
// A column or a row has seven words: the grid's light, then a cell and a part for the shores, and
// the same for each of the two presence maps.
uniform isampler2D samples;
uniform int starts[5];
// What survey.frag has drawn.
uniform isampler2D corners;
uniform isampler2D ramp;
uniform isampler2D shores;
uniform int shores_width;
// The maps' cells, and their tiles and inks.
uniform isampler2D spots;
uniform isampler2D looks;
// For each map, the first word of its cells, its tiles and its inks,
uniform ivec3 map_starts[2];
// and the cells in a row, the side of a tile, and its opacity out of 64.
uniform ivec3 map_sizes[2];
uniform ivec2 relief_corner;
uniform ivec2 pattern_corner;

out vec4 colour;

ivec2 sampled(ivec2 pixel, int which) {
    ivec2 at = ivec2(starts[0], starts[1]) + 7 * pixel + which;
    return ivec2(word_at(samples, at.x), word_at(samples, at.y));
}

// An ink is 0xRR00GG00BB.
ivec3 ink_at(isampler2D table, int word) {
    int low = word_at(table, word);
    return ivec3(word_at(table, word + 1), low >> 16, low & 0xFFFF);
}

// The values are top left, top right, bottom left and bottom right.
int blended(ivec4 values, ivec2 parts, int side) {
    ivec2 down = values.xy * (side - parts.y) + values.zw * parts.y;
    return down.x * (side - parts.x) + down.y * parts.x;
}

ivec3 relief(ivec2 pixel) {
    ivec2 point = pixel + relief_corner, cell = point >> SHIFT;
    ivec4 heights = ivec4(
        texelFetch(corners, cell, 0).x, texelFetch(corners, cell + ivec2(1, 0), 0).x,
        texelFetch(corners, cell + ivec2(0, 1), 0).x, texelFetch(corners, cell + 1, 0).x);
    int height = blended(heights, point & ((1 << SHIFT) - 1), 1 << SHIFT) >> (2 * SHIFT);
    return channels(word_at(ramp, height & (HEIGHTS - 1))).rgb;
}

ivec3 with_shore(ivec3 under, ivec2 pixel, ivec2 cell) {
    int at = 2 * (cell.y * shores_width + cell.x), below = at + 2 * shores_width;
    ivec4 around = ivec4(
        short_at(shores, at), short_at(shores, at + 2),
        short_at(shores, below), short_at(shores, below + 2));
    ivec4 depths = around & 0xFF, inks = (around >> 8) & 0xFF;
    int ink = max(max(inks.x, inks.y), max(inks.z, inks.w));
    if (ink == 0) return under;
    int depth = blended(depths, sampled(pixel, 2), 256) >> 16;
    int share = word_at(samples, starts[2] + (ink >= PAINT_INK ? 256 : 0) + depth);
    ivec2 within = (pixel + pattern_corner) % PATTERN_PITCH;
    int row = (ink - SHAPE_INK) % COLOURS * PATTERN_PITCH + within.y;
    share -= (share * word_at(samples, starts[3] + row * PATTERN_PITCH + within.x)) >> 8;
    return mixed(under, ink_at(samples, starts[4] + 2 * ink), share);
}

// Gives the colour and the level.
ivec4 with_presence(ivec3 under, ivec2 pixel, int map) {
    ivec2 cell = sampled(pixel, 3 + 2 * map);
    if (min(cell.x, cell.y) < 0) return ivec4(under, 0);
    int tile_size = map_sizes[map].y, fade = map_sizes[map].z;
    int at = 4 * map_starts[map].x + (cell.y * map_sizes[map].x + cell.x) * SPOT;
    int figure = byte_at(spots, at + SPOT_FIGURE);
    if (figure == 0) return ivec4(under, 0);
    int motion = byte_at(spots, at + SPOT_MOTION), phase = byte_at(spots, at + SPOT_PHASE);
    int load = (byte_at(spots, at + SPOT_COLOUR) - NO_COLOUR) & 0xFF;
    int is_dash = int(figure == RAIL && phase >= PULSE_PHASES / 2);
    int look = (byte_at(spots, at + SPOT_IS_DIM) * FIGURES + figure) * MOTIONS + motion;
    int inks = map_starts[map].z + 4 * (look * (COLOURS + 1) + load + is_dash);

    ivec2 within = sampled(pixel, 4 + 2 * map);
    int tile = min(figure, MACHINE) * 256 + byte_at(spots, at + SPOT_WAYS);
    int texel = 4 * map_starts[map].y + 6 * ((tile * tile_size + within.y) * tile_size + within.x);
    int body = (short_at(looks, texel + 2 * BODY) * fade) >> 6;
    int core = (short_at(looks, texel + 2 * CORE) * fade) >> 6;
    ivec3 weighed = under * (256 - body - core)
        + ink_at(looks, inks + 2 * BODY) * body + ink_at(looks, inks + 2 * CORE) * core;

    // What flows has pulses, and a machine that has stalled blinks.
    int is_machine = int(figure >= MACHINE), level = int(body + core > 127);
    if (motion == MOVING + is_machine && core + body * is_machine > 127) {
        level = PULSING + ((phase + short_at(looks, texel + 2 * PHASE)) & (PULSE_PHASES - 1));
    }
    return ivec4(weighed >> 8, level);
}

void main() {
    ivec2 pixel = PIXEL, grid = sampled(pixel, 0), shore = sampled(pixel, 1);
    ivec4 ground = ivec4(relief(pixel) + channels(max(grid.x, grid.y)).rgb, 0);
    if (min(shore.x, shore.y) >= 0) ground.rgb = with_shore(ground.rgb, pixel, shore);
    ground = with_presence(with_presence(ground.rgb, pixel, 0).rgb, pixel, 1);
    colour = opaque(ground.rgb);
    gl_FragDepth = depth_of(ground.a);
}

// The mine's strata, seams and grid, from a Strata.

// In this order: the corners' heights, depths and seams, the grid's rows and columns, and the inks.
uniform isampler2D samples;
uniform int starts[6];
// The rock, veins, glow and veined of its Tables.
uniform isampler2D looks;
uniform int look_starts[4];
uniform int depths;
// The corners in a row.
uniform int width;
uniform int shift;
uniform ivec2 corner;
uniform int grid_shade;

out vec4 colour;

int blended(int at, ivec2 parts) {
    ivec2 upper = ivec2(word_at(samples, at), word_at(samples, at + 1));
    ivec2 lower = ivec2(word_at(samples, at + width), word_at(samples, at + width + 1));
    ivec2 down = upper * ((1 << shift) - parts.y) + lower * parts.y;
    return (down.x * ((1 << shift) - parts.x) + down.y * parts.x) >> (2 * shift);
}

void main() {
    ivec2 point = PIXEL + corner, parts = point & ((1 << shift) - 1);
    int at = (point.y >> shift) * width + (point.x >> shift);
    int height = blended(starts[0] + at, parts) & (STRATA_HEIGHTS - 1);
    ivec3 rock = channels(word_at(looks, look_starts[0] + height)).rgb;
    int seam = max(word_at(samples, starts[2] + at), word_at(samples, starts[2] + at + width + 1));
    if (seam != 0) {
        int deep = (seam >= PAINT_SEAM ? depths : 0) + blended(starts[1] + at, parts);
        int veins = byte_at(looks, 4 * look_starts[1] + height);
        int share = byte_at(looks, 4 * look_starts[2] + deep)
            + ((byte_at(looks, 4 * look_starts[3] + deep) * veins) >> 8);
        rock = mixed(rock, channels(word_at(samples, starts[5] + seam)).rgb, share);
    }
    if (word_at(samples, starts[3] + point.y) + word_at(samples, starts[4] + point.x) != 0) {
        rock = mixed(rock, channels(GRID_INK).rgb, grid_shade);
    }
    colour = opaque(rock);
}

// Copies the still layer from a sheet that wraps round, and darkens the map's flow by the beat.

uniform sampler2D colours;
uniform sampler2D levels;
uniform ivec2 corner;
// It is -1 if nothing is to pulse.
uniform int beat;

out vec4 colour;

void main() {
    ivec2 size = textureSize(colours, 0), at = PIXEL + corner;
    at -= size * ivec2(greaterThanEqual(at, size));
    ivec3 still = ivec3(texelFetch(colours, at, 0).rgb * 255.0 + 0.5);
    int level = int(texelFetch(levels, at, 0).r * 256.0), phase = level - PULSING;
    if (beat >= 0 && phase >= 0 && phase < PULSE_PHASES) {
        int behind = (beat - phase) & (PULSE_PHASES - 1);
        still = (still * (256 - ((behind * PULSE_FADING) >> 2))) >> 8;
        level = 1;
    }
    colour = opaque(still);
    gl_FragDepth = depth_of(level);
}

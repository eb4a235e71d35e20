// Stretches a picture over the part, by repeating its pixels.

uniform sampler2D colours;

out vec4 colour;

void main() {
    colour = vec4(texelFetch(colours, PIXEL * textureSize(colours, 0) / part.zw, 0).rgb, 1.0);
}

#version 100

attribute vec2 position;
attribute vec2 uv;
attribute vec4 colour;

uniform mat4 view_projection;

varying mediump vec4 tint;
varying highp vec2 texel;

void main() {
    tint = vec4(colour.rgb / 255.0, 1.0) * colour.a / 255.0;
    texel = uv;
    gl_Position = view_projection * vec4(position, 0.0, 1.0);
}

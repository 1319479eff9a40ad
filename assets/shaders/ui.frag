#version 100
precision mediump float;

uniform sampler2D atlas;

varying mediump vec4 tint;
varying highp vec2 texel;

void main() {
    gl_FragColor = tint * texture2D(atlas, texel).r;
}

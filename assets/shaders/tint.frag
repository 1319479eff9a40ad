#version 100
precision mediump float;

varying mediump vec4 tint; // premultiplied

void main() {
    gl_FragColor = tint;
}

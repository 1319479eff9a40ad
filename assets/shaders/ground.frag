#version 100
precision mediump float;

uniform sampler2D still_shadows;
uniform sampler2D moving_shadows;

varying mediump vec3 shaded;
varying mediump vec4 sunlit;
varying highp vec2 still_uv;
varying highp vec3 from_focus;

void main() {
    highp vec2 moving_uv = from_focus.xy / (length(from_focus.xy) + from_focus.z) * 0.5 + 0.5;
    float shadow = max(texture2D(still_shadows, still_uv).r, texture2D(moving_shadows, moving_uv).r);
    gl_FragColor = vec4(shaded + sunlit.rgb * (1.0 - shadow * sunlit.a), 1.0);
}

#version 100
precision highp float;

uniform vec4 eye; // w: the time, which wraps at a multiple of two pi
uniform vec4 fog;
uniform sampler2D moving_shadows;

varying mediump vec4 water;
varying highp vec2 place;
varying highp vec3 to_eye;
varying highp vec3 from_focus;

void main() {
    float range = length(to_eye);
    float nearness = 1.0 / (1.0 + range * range * 0.00012);

    // Two crossed wave trains, each bent by the other's direction.
    vec2 bend = sin(place.yx * vec2(0.23, 0.31) + eye.w * 0.5);
    vec2 trains = sin(place * vec2(0.55, 0.83) + place.yx * vec2(0.3, -0.2) + bend * 1.9 + eye.w);
    float wave = trains.x + trains.y;

    float grazing = 1.0 - to_eye.y / range;
    vec3 tone = mix(water.rgb, fog.rgb, 0.3 * grazing * grazing * grazing * grazing);
    tone += nearness * (0.035 * smoothstep(0.1, 0.2, wave) + 0.13 * smoothstep(1.72, 1.8, wave));

    float surf = water.a + 0.07 * bend.x + 0.04 * wave;
    tone = mix(tone, vec3(0.97), 0.8 - 0.8 * smoothstep(0.16, 0.22, surf));

    vec2 moving_uv = from_focus.xy / (length(from_focus.xy) + from_focus.z) * 0.5 + 0.5;
    tone *= 1.0 - 0.22 * texture2D(moving_shadows, moving_uv).r;
    gl_FragColor = vec4(mix(tone, fog.rgb, smoothstep(-0.04, 1.0, range / fog.a)), 1.0);
}

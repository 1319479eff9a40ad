// The whole app is in the Rust library: see src/platform/ios.
void start_app(void);

int main(void) {
    start_app();
    return 0;
}

#include "analyzer/hotspots/own.h"

#include "analyzer/attribution/slice_kinds.h"

/* clang-format off */
/* No code of the app's runs on these. */
static const char *const platform_threads[] = {
    "RenderThread", "hwuiTask*", "GPU completion", "HWC release", "Jit thread pool", "HeapTaskDaemon", "*Daemon",
    "ReferenceQueueD*", "FinalizerWatchd*", "Profile Saver", "Runtime worker*", "Signal Catcher", "perfetto_hprof*",
    "ADB-JDWP*", "[bB]inder*", "HwBinder*", "mali-*", "ged-*", "Adreno*", "SurfaceSyncGrou*", "InteractionJank*",
    "CCodec*", "MediaCodec*", "CodecLooper", "NDK MediaCodec*", "AudioTrack", "*.raster", "*.gpu", "UnityGfx*",
    "UnityChoreo*", NULL};

/* The streams of Flutter's engine and of Dart's VM. An app writes to "Dart", as the framework does. */
static const char *const platform_categories[] = {
    "Embedder", "flutter", "*skia*", "API", "Compiler*", "Debugger", "GC", "Isolate", "VM", NULL};

/* Besides those that name a cause or are a toolkit's. */
static const char *const platform_slices[] = {
    /* Native code, paths, resources and classes */
    "*::*", "/*", "res", "res/*", "*/data/*", "*/system/*", "*/apex/*", "*.apk*", "*.so", "*.oat*", "*.[ov]dex*",
    "L*/*;", "android.*", "androidx.*", "com.android.internal.*", "com.google.android.material.*", "java.*",
    "dalvik.*", "a numbered slice", "binder *", "dlopen*", "dlclose*", "egl*", "gl[A-Z]*", "vk[A-Z]*",
    /* Starting a process */
    "PostFork", "RuntimeInit", "MountEmulatedStorage", "initializeJavaContextClassLoader", "*TracingInitializer",
    "ZygoteInit", "ActivityThreadMain", "bindApplication", "makeApplication", "setupGraphicsSupport",
    "setupGpuLayers", "setupAngle", "chooseDriver", "notifyGraphicsEnvironmentSetup", "sendGpuStatsLocked",
    "Setup proxies", "setSystemFontMap", "NetworkSecurityConfigProvider*", "createClassloaderNamespace",
    "load*Driver*", "perfetto_*", "Startup", "*ProfileInstaller*", "ProcessLifecycleInitializer", "EmojiCompat*",
    "setCoreSettings", "setGpuStats", "setLayerPaths", "setupVulkanLayerPath", "CreateContextForClassLoader",
    /* The runtime */
    "OpenDexFiles*", "OpenImageFile", "DexChecksum*", "Open *", "GetBestInfo", "IsUseable", "Status", "madvising*",
    "AppImage*", "*ThreadPool", "*tachCurrentThread", "Thread birth", "InitStackHwm", "InitTlsEntryPoints",
    "location=*", "Verify *", "RegisterDexFile*", "Extract dex*", "Relocate*", "*Image*Space*", "*mage file*",
    "Decompress *", "LZ4*", "Adding class table", "Fixup *", "UpdateInternStrings", "Mutator threads suspended*",
    "Suspending*", "*contention*", "Compiling*", "JIT *", "VisiblyInitializedCallback", "wait", "Wait", "waitFor*",
    "waiting for *", "SuspendThread*", "Run checkpoint function", "ScopedCodeCacheWrite", "InitInterpreterTls",
    "TrimMaps", "ReleaseFileForUse", "*runtime image*", "Writing objects", "Emit strings and classes", "*dex caches*",
    "Delete startup linear alloc",
    /* Components */
    "clientTransaction*", "activity[A-Z]*", "service[A-Z]*", "broadcast[A-Z]*", "provider[A-Z]*", "perform[A-Z]*:*",
    "MSG_*", "reportFullyDrawn*", "configChanged", "trimMemory*", "*ContentCapture*",
    "topResumedActivityChangeItem", "hintActivityLaunch",
    /* Resources and images */
    "Resources*#*", "*Locked", "*Gainmap", "*ApkAssets*", "ImageDecoder*", "ID#*", "Decoding", "getAndroidPixels",
    "Bitmap*#*", "VectorDrawable*", "computePalette",
    /* Windows, views and input */
    "Choreographer#*", "VRI[[]*", "*-VRI[[]*", "ViewRootImpl*", "relayoutWindow*", "postAndWait", "syncAndDrawFrame",
    "Record View#*", "*[iI]nsets*", "IC.*", "IMM.*", "deliverInputEvent*", "*InputStage*", "*ImeInput*",
    "dispatchInputEvent*", "processInputEvent*", "*Message(inputChannel*", "InputConsumer*", "*StaticLayout*",
    "*DynamicLayout*", "TextView*", "RV *", "obtainView", "setupListItem", "animator*", "commit", "*Buffer",
    "setBuffers*", "scheduleTraversals", "ViewStub", "onPostCreate", "*Buffers", "onFrameAvailable", "*NextVsync",
    "*Surface.*", "setSurface", "query", "J<*", "FT#*", "FrameTracker*", "FrameLayout", "LinearLayout",
    "scheduleFrameLocked*", "notifyFramePending", "setConsumer*", "setDefaultBuffer*", "set*BufferCount",
    "setDequeueTimeout", "setTransformHint", "gralloc_*",
    /* RenderThread's, where a trace does not name the thread */
    "flush *ommands", "*essellat*", "syncFrameState", "prepareTree", "dispatchFrameCallbacks", "prepareAndDraw",
    "* HW Layer *", "approximatePath*", "computeOrdering", "Upload", "drainDisplayEventQueue", "Trace GPU *", "*Op",
    "cache_miss", "driver_*", "Creating EGLContext", "* caused saveLayer", "HWUI *", "*ShaderDiskCache",
    "FileBlobCache", "frameCommit *", "*FrameTimelineInfo", "*FrameTimestamps", "queue mFrameCallbackTask",
    /* Flutter's framework, and its engine in a system trace, which has no categories */
    "Framework initialization", "FINALIZE TREE", "Finalize tree", "POST_FRAME", "SEMANTICS*", "Semantics*",
    "Warm-up frame", "Lock events", "VSYNC", "Vsync*Callback", "PlatformVsync", "AsyncWaitForVsync", "PipelineFull",
    "BeginFrame idle callback", "NotifyIdle", "ShellSetup*", "PersistentCache*", "Dart_*", NULL};
/* clang-format on */

void hotspots_mark_own(Hotspots *hotspots, size_t count, const Toolkit *toolkit, Names *names) {
    SliceKinds kinds = {0};
    for (Hotspot *each = hotspots->items; each && count && each < hotspots->items + hotspots->count; each++) {
        if (!known(each->times.self_ns) || name_matches(platform_threads, each->thread) ||
            name_matches(platform_categories, each->category) || name_matches(platform_slices, each->name))
            continue;
        SliceKind kind = *slice_kind_of(&kinds, names, toolkit, each->name);
        each->is_own = kind.detail == DETAIL_FULL && kind.cause == CAUSE_UNKNOWN;
        count -= each->is_own;
    }
    slice_kinds_free(&kinds);
}

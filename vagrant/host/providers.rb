require_relative "settings"

module Rendler
  # One machine's hardware, private network and shared folder, in each provider's terms.
  class Providers
    ARM_FIRMWARE = "/usr/share/AAVMF/AAVMF_CODE.fd"
    # QEMU's "max" is far slower to emulate, since it authenticates pointers.
    EMULATED_CPU = { "arm64" => "cortex-a72", "amd64" => "max" }.fetch(ARCHITECTURE)
    EMULATED_BOOT_SECONDS = 1200

    def initialize(settings, index)
      @settings = settings
      @index = index
      @address = settings.address(index)
    end

    # Vagrant takes the first of these that is installed.
    def configure(vm)
      vm.provider("virtualbox") { |provider, override| virtualbox(provider, override.vm) }
      vm.provider("libvirt") { |provider, override| libvirt(provider, override.vm) }
      vm.provider("qemu") { |provider, override| qemu(provider, override.vm) }
    end

    private

    def emulated? = Vagrant::Util::Platform.linux? && !File.exist?("/dev/kvm")

    def virtualbox(provider, vm)
      provider.cpus = @settings.cpus
      provider.memory = @settings.memory
      # Debian's kernel has the driver for shared folders.
      provider.check_guest_additions = false
      # No port is forwarded: that would need the daemons to listen on the NAT interface too.
      vm.network "private_network", ip: @address
    end

    def libvirt(provider, vm)
      provider.cpus = @settings.cpus
      provider.memory = @settings.memory
      provider.graphics_type = "none"
      vm.network "private_network", ip: @address, libvirt__forward_mode: "none", libvirt__dhcp_enabled: false
      # The default, NFS, needs a server and sudo on the host.
      vm.synced_folder ".", CHECKOUT, type: "virtiofs"
      provider.memorybacking :source, type: "memfd"
      provider.memorybacking :access, mode: "shared"

      if emulated?
        provider.driver = "qemu"
        vm.boot_timeout = EMULATED_BOOT_SECONDS
      end
      return unless ARCHITECTURE == "arm64"

      provider.machine_type = "virt"
      provider.loader = ARM_FIRMWARE
      provider.cpu_mode = emulated? ? "custom" : "host-passthrough"
      provider.cpu_model = EMULATED_CPU if emulated?
      # The plugin's defaults are a PC's.
      provider.features = []
      provider.inputs = []
    end

    def qemu(provider, vm)
      provider.smp = @settings.cpus.to_s
      provider.memory = "#{@settings.memory}M"
      if emulated?
        provider.machine = ARCHITECTURE == "arm64" ? "virt,accel=tcg" : "q35,accel=tcg"
        provider.cpu = EMULATED_CPU
        vm.boot_timeout = EMULATED_BOOT_SECONDS
      end

      # The plugin's own network opens SSH to other hosts, and its shared folder needs SMB.
      provider.net_device = nil
      vm.synced_folder ".", CHECKOUT, disabled: true
      ssh_port = 50_022 + @index
      provider.ssh_port = ssh_port
      mac = format("52:54:00:52:00:%02x", @index)
      provider.extra_qemu_args = [
        "-netdev", "user,id=nat,hostfwd=tcp:127.0.0.1:#{ssh_port}-:22", "-device", "virtio-net-pci,netdev=nat",
        *qemu_links.flat_map { |link| ["-netdev", link] }, "-device", "virtio-net-pci,netdev=cluster,mac=#{mac}",
        "-virtfs", "local,path=#{@settings.root.gsub(',', ',,')},mount_tag=checkout,security_model=none"
      ]
      vm.provision "boot", type: "shell", preserve_order: true, run: "always", inline: nil,
                           path: "vagrant/attach-qemu.sh", args: [mac, @address, CHECKOUT]
    end

    # The master's QEMU is a hub, with a pair of UDP ports on loopback for each agent. Unlike a
    # bridge, that needs no root.
    def qemu_links
      ends = ->(agent) { ["127.0.0.1:#{50_200 + agent}", "127.0.0.1:#{50_300 + agent}"] }
      link = ->(id, (near, far)) { "socket,id=#{id},localaddr=#{near},udp=#{far}" }
      return [link.call("cluster", ends.call(@index).reverse)] unless @index.zero?

      (1..@settings.agents).flat_map do |agent|
        [link.call("agent#{agent}", ends.call(agent)), "hubport,id=port#{agent},hubid=0,netdev=agent#{agent}"]
      end + ["hubport,id=cluster,hubid=0"]
    end
  end
end
